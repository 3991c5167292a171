// The steps of embed_text() that run the network.
#include "ops/pooling.h"
#include "r_convert.h"
#include "r_output.h"

namespace {

gyre::Pooling as_pooling(const std::string& name) {
  using gyre::Pooling;
  return gyre::named_value<Pooling>({{"cls", Pooling::first},
                                     {"max", Pooling::max},
                                     {"mean", Pooling::mean},
                                     {"mean_sqrt_len_tokens", Pooling::mean_sqrt_length},
                                     {"weightedmean", Pooling::weighted_mean},
                                     {"lasttoken", Pooling::last}},
                                    name);
}

}  // namespace

// A row for each sequence, with the `modes` side by side. Calls progress(tokens) after each part.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_pool(const Rcpp::List& model, const Rcpp::List& input,
                             const std::vector<std::string>& modes, int skip,
                             const Rcpp::Function& progress, int threads) {
  using namespace gyre;
  const size_t width = as_architecture(model).config.width;
  const Model network = as_model(model);
  const Batch batch = as_batch(input);
  OutputArray pooled({batch.sequences(), modes.size() * width}, false, "The embeddings");
  Team team = interruptible_team(threads);
  Context context(team);
  batch.in_parts([&](const Batch& part, size_t first) {
    const Tensor hidden = network.encode(context, part);
    const std::vector<size_t> rows = consecutive(first, part.sequences());
    for (size_t i = 0; i < modes.size(); ++i) {
      const Tensor vectors = pool(context, hidden, part, as_pooling(modes[i]), skip);
      pooled.write(team, *vectors, rows.data(), i * width);
    }
    progress(part.tokens());
  });
  return pooled.array();
}

// A dense layer on the rows of `x`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_dense(const arma::mat& x, const Rcpp::List& weights, int outputs,
                              const std::string& activation, int threads) {
  using namespace gyre;
  const ParameterSource source = weight_source(weights);
  const Linear dense(Scope(source) / "linear", x.n_cols, outputs, as_activation(activation));
  OutputArray y({x.n_rows, dense.weight.outputs}, false, "The embeddings");
  Team team = interruptible_team(threads);
  Context context(team);
  const auto columns = std::make_shared<arma::fmat>(arma::conv_to<arma::fmat>::from(x.t()));
  y.write(team, *dense(context, columns), consecutive(0, x.n_rows).data());
  return y.array();
}
