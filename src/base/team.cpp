#include "base/team.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace gyre {
namespace {

using Clock = std::chrono::steady_clock;

// Quick enough to feel instant, rare enough to cost nothing.
constexpr auto kPollInterval = std::chrono::milliseconds(20);
// Waking a sleeper takes longer than a short op, so workers stay awake across the gap between ops.
constexpr auto kStayAwake = std::chrono::milliseconds(2);

}  // namespace

Team::Team(int size, std::function<void()> check_interrupt)
    : shares_(std::max(size, 1)),
      check_interrupt_(std::move(check_interrupt)),
      last_poll_(Clock::now()) {}

Team::~Team() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    closing_ = true;
    ++round_;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void Team::run(std::size_t count, const Task& task) {
  for (std::size_t member = 0; member < shares_.size(); ++member) {
    shares_[member].next = ceil_div(count * member, shares_.size());
    shares_[member].end = ceil_div(count * (member + 1), shares_.size());
  }
  if (count > 1 && size() > 1) {
    if (workers_.empty()) start_workers();
    task_ = &task;
    ++round_;
    if (sleeping_ > 0) {
      const std::lock_guard<std::mutex> lock(mutex_);
      wake_.notify_all();
    }
  }
  work(task, 0);
  // A worker that arrives after this finds no task, so a descheduled one delays nobody.
  task_ = nullptr;
  while (working_ > 0) std::this_thread::yield();
  if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Team::poll() {
  const auto now = Clock::now();
  if (now - last_poll_ < kPollInterval) return;
  last_poll_ = now;
  check_interrupt_();
}

void Team::start_workers() {
  try {
    for (int member = 1; member < size(); ++member) {
      workers_.emplace_back([this, member] { serve(member); });
    }
  } catch (const std::system_error&) {
    // The system gives no more threads. The members that exist take over the other shares.
  }
}

void Team::serve(int member) {
  for (unsigned seen = 0;;) {
    wait_for_round_after(seen);
    seen = round_;
    if (closing_) return;
    ++working_;
    if (const Task* task = task_) work(*task, member);
    --working_;
  }
}

void Team::wait_for_round_after(unsigned seen) {
  const auto bedtime = Clock::now() + kStayAwake;
  while (round_ == seen && Clock::now() < bedtime) std::this_thread::yield();
  if (round_ != seen) return;
  std::unique_lock<std::mutex> lock(mutex_);
  ++sleeping_;
  wake_.wait(lock, [&] { return round_ != seen; });
  --sleeping_;
}

void Team::work(const Task& task, int member) noexcept {
  try {
    for (int offset = 0; offset < size(); ++offset) {
      Share& share = shares_[(member + offset) % size()];
      for (std::size_t index = share.next++; index < share.end && !failed_; index = share.next++) {
        task(index, member);
        if (member == 0) poll();
      }
    }
  } catch (...) {
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }
}

}  // namespace gyre
