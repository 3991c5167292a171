// forward(): from ids to padded arrays.
#include "r_convert.h"
#include "r_output.h"

namespace gyre {
namespace {

// Where each real token stands in the user's batch x length grid.
struct Grid {
  Grid(const Rcpp::List& input, const Batch& batch)
      : rows(batch.sequences()), length(Rcpp::as<size_t>(input["length"])) {
    const Rcpp::IntegerVector columns = input["columns"];
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = batch.starts[row]; i < batch.starts[row + 1]; ++i) {
        cells.push_back(row + rows * columns[static_cast<R_xlen_t>(i)]);
      }
    }
  }

  OutputArray by_token(size_t features) const {
    return {{rows, length, features}, cells.size() < rows * length, "The result"};
  }

  size_t rows, length;
  std::vector<size_t> cells;
};

// From the trace's order to batch x head x query x key.
void write_attentions(Team& team, const float* weights, const Batch& part, const size_t* cells,
                      const Grid& grid, size_t heads, double* array) {
  const size_t query_step = grid.rows * heads, key_step = query_step * grid.length;
  for (size_t sequence = 0; sequence < part.sequences(); ++sequence) {
    const size_t length = part.length(sequence), row = cells[0] % grid.rows;
    std::vector<size_t> columns(length);
    for (size_t& column : columns) column = *cells++ / grid.rows;
    team.run_ranges(length, 16, [&](size_t first_key, size_t last_key) {
      for (size_t query = 0; query < length; ++query) {
        for (size_t head = 0; head < heads; ++head) {
          const float* from = weights + (head * length + query) * length;
          double* to = array + row + grid.rows * head + query_step * columns[query];
          for (size_t key = first_key; key < last_key; ++key) {
            to[key_step * columns[key]] = from[key];
          }
        }
      }
    });
    weights += heads * length * length;
  }
}

// Refuses a result that cannot fit before any of its many arrays is made.
void require_room(const Config& config, const Grid& grid, const Trace& trace) {
  const auto cells = static_cast<double>(grid.rows * grid.length);
  const auto layers = static_cast<double>(config.layers);
  const double states =
      static_cast<double>(config.width) * (trace.keeps_hidden_states ? layers + 2 : 1);
  const double weights =
      trace.keeps_attentions ? layers * static_cast<double>(config.heads * grid.length) : 0;
  const double traced = static_cast<double>(grid.length) * weights * sizeof(float);
  require_memory(cells * (states + weights) * sizeof(double) + traced, "The result");
}

SEXP wrap_layers(const std::vector<OutputArray>& layers) {
  if (layers.empty()) return R_NilValue;
  Rcpp::List list;
  for (const OutputArray& layer : layers) list.push_back(layer.array());
  return list;
}

}  // namespace
}  // namespace gyre

// `input` is a batch, with each token's `columns` in a grid of this `length`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_forward(const Rcpp::List& model, const Rcpp::List& input, bool hidden_states,
                       bool attentions, int threads) {
  using namespace gyre;
  const Config config = as_architecture(model).config;
  const Model network = as_model(model);
  const Batch batch = as_batch(input);
  const Grid grid(input, batch);
  Team team = interruptible_team(threads);
  Context context(team);
  Trace& trace = context.trace;
  trace.keeps_hidden_states = hidden_states;
  trace.keeps_attentions = attentions;

  require_room(config, grid, trace);
  OutputArray last = grid.by_token(config.width);
  OutputArray pooled({grid.rows, config.width}, false, "The result");
  std::vector<OutputArray> states, weights;
  while (hidden_states && states.size() <= config.layers) {
    states.push_back(grid.by_token(config.width));
  }
  while (attentions && weights.size() < config.layers) {
    weights.push_back({{grid.rows, config.heads, grid.length, grid.length}, true, "The result"});
  }

  batch.in_parts([&](const Batch& part, size_t first) {
    const size_t* cells = grid.cells.data() + batch.starts[first];
    const Tensor hidden = network.encode(context, part);
    last.write(team, *hidden, cells);
    if (const Tensor summary = network.pool_first(context, hidden, part)) {
      pooled.write(team, *summary, consecutive(first, part.sequences()).data());
    }
    for (size_t i = 0; i < states.size(); ++i)
      states[i].write(team, *trace.hidden_states[i], cells);
    for (size_t i = 0; i < weights.size(); ++i) {
      write_attentions(team, trace.attentions[i]->memptr(), part, cells, grid, config.heads,
                       REAL(weights[i].array()));
    }
    trace.hidden_states.clear();
    trace.attentions.clear();
  });

  using Rcpp::Named;
  const Rcpp::RObject state_list = wrap_layers(states), weight_list = wrap_layers(weights);
  return Rcpp::List::create(
      Named("last_hidden_state") = last.array(),
      Named("pooler_output") = config.pooler ? SEXP(pooled.array()) : R_NilValue,
      Named("hidden_states") = state_list, Named("attentions") = weight_list);
}
