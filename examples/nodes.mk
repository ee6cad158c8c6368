# What the examples with nodes share.

include ../common.mk

# The first that has pyzmq.
PYTHON ?= $(firstword $(foreach python,python3 /usr/bin/python3,\
              $(shell $(python) -c 'import zmq' 2>/dev/null && echo $(python))) python3)
