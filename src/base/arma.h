// Armadillo as RcppArmadillo configures it, the same in every file. The core uses no R object.
#pragma once

#include <RcppArmadillo.h>
