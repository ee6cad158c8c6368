# What all examples share. The commands, the header and the Python binding come from UAVS_BUILD, or
# from the checkout that this is in, or else from the installation that is on PATH.

CHECKOUT := $(if $(wildcard ../../scripts/bootstrap),$(CURDIR)/../..)
UAVS     := $(or $(UAVS_BUILD),$(if $(CHECKOUT),$(CHECKOUT)/build),\
                $(shell realpath -m "$$(command -v uavs-run || echo /usr/bin/uavs-run)/../.."))
BINDING  := $(if $(CHECKOUT),$(CHECKOUT)/scripts/python,$(UAVS)/share/uavs/python)

export PATH            := $(if $(UAVS_BUILD)$(CHECKOUT),$(UAVS)/bin:)$(PATH)
export PKG_CONFIG_PATH := $(UAVS)/lib/pkgconfig$(if $(PKG_CONFIG_PATH),:$(PKG_CONFIG_PATH))
export PYTHONPATH      := $(BINDING)$(if $(PYTHONPATH),:$(PYTHONPATH))
SHELL := /bin/bash

# pkg-config puts backslashes before the spaces in a path, which xargs understands.
WITH_UAVS = pkg-config $(1) uavs | xargs $(CC) $(CFLAGS)

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:

all:

clean:
	rm -rf out
