# What all examples share. The commands come from this checkout's build, or else from PATH.

export PATH := $(or $(UAVS_BUILD),$(CURDIR)/../../build)/bin:$(PATH)
SHELL := /bin/bash

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:

all:

clean:
	rm -rf out
