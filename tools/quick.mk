# R_MAKEVARS_USER for the tools: the user's own flags, with no debug information, which
# is slow to write for Armadillo, and through ccache where there is one.
-include ~/.R/Makevars

CXX17FLAGS += -g0
ifeq ($(findstring ccache,$(CXX17)),)
CXX17 := $(shell command -v ccache) $(CXX17)
endif
