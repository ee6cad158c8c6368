# An incident review. flight.xml stands in for the real world, and only its .tlog is handed on.
# review.xml then asks until when an order could have saved the vehicle.

include ../common.mk

FUTURES ?= 100

all: out/branches.svg out/twin.svg
	@echo && uavs-stats events out/review.h5 | grep -Ew 't_s|surprise|crash'
	@echo && uavs-stats twin out/review.h5
	@echo && uavs-stats branches out/review.h5
	@echo && echo "The figures and results are in $(CURDIR)/out."

out/flight.tlog: flight.xml
	@mkdir -p out
	uavs-run $< --trace -o out/flight.h5 >/dev/null
	uavs-telemetry convert out/flight.h5 --format tlog -o $@

out/review.h5: review.xml out/flight.tlog
	uavs-run $< --twin out/flight.tlog --fork-at 50s:150s:20s --futures $(FUTURES) --trace \
	    -o $@ >/dev/null

out/%.svg: out/review.h5
	uavs-stats plot $* $< -o $@
