// The threads of one call from R.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gyre {

constexpr std::size_t ceil_div(std::size_t n, std::size_t by) { return (n + by - 1) / by; }
constexpr std::size_t round_up(std::size_t n, std::size_t to) { return ceil_div(n, to) * to; }

class Team {
 public:
  using Task = std::function<void(std::size_t index, int member)>;

  // `check_interrupt` runs on the calling thread only, and throws to stop the work.
  Team(int size, std::function<void()> check_interrupt);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  int size() const { return static_cast<int>(shares_.size()); }

  // Runs task(0) .. task(count - 1), and rethrows the first exception once all members have
  // stopped. Each member works through its own run of neighbouring indices, then helps the others.
  // Interrupts are seen between tasks, so keep each under about 10 ms.
  void run(std::size_t count, const Task& task);

  // Runs body(begin, end) over 0 .. count in pieces of `grain`.
  template <class Body>
  void run_ranges(std::size_t count, std::size_t grain, const Body& body) {
    run(ceil_div(count, grain), [&](std::size_t piece, int /*member*/) {
      body(piece * grain, std::min(count, (piece + 1) * grain));
    });
  }

  // Checks for an interrupt if one is due. For serial loops on the calling thread.
  void poll();

 private:
  struct alignas(64) Share {  // a cache line each, so that members do not contend
    std::atomic<std::size_t> next{0};
    std::size_t end = 0;
  };

  void start_workers();
  void serve(int member);
  void wait_for_round_after(unsigned seen);
  void work(const Task& task, int member) noexcept;

  std::vector<Share> shares_;
  std::vector<std::thread> workers_;
  std::function<void()> check_interrupt_;
  std::chrono::steady_clock::time_point last_poll_;

  std::atomic<const Task*> task_{nullptr};  // null between rounds
  std::atomic<unsigned> round_{0};
  std::atomic<int> working_{0};
  std::atomic<int> sleeping_{0};
  std::atomic<bool> failed_{false};
  std::atomic<bool> closing_{false};
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable wake_;
};

}  // namespace gyre
