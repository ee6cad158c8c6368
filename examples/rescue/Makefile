# The chance that a mountain search reports all its finds in time, against the relays' height, with the
# near relay's radio failing late or early, and against the radio's loss. `make -B TERRAIN=FILE`
# puts the base in the middle of a real map, which must be 3.5 km across.

include ../common.mk

REPLICATIONS ?= 30
BATCH         = uavs-batch $< -n $(REPLICATIONS) $(if $(TERRAIN),--set "terrain.file=$(TERRAIN)")

all: out/height.svg out/radio.svg
	@echo && uavs-stats success out/height.h5
	@echo && uavs-stats success out/radio.h5
	@echo && uavs-stats metrics out/radio.h5 | grep -Ew 'metric|hiker.(found|find_s)|base.report_s'
	@echo && echo "The figures and results are in $(CURDIR)/out."

out/height.h5: rescue.xml Makefile
	@mkdir -p out
	$(BATCH) --sweep failure=4min,14min --sweep height=30m:270m:60m -o $@ >/dev/null

out/radio.h5: rescue.xml Makefile
	@mkdir -p out
	$(BATCH) --sweep loss=10%,50%,70%,80%,90% -o $@ >/dev/null

out/height.svg: out/height.h5
	uavs-stats plot success $< --x height --by failure -o $@ \
	    --xlabel 'Height of the relays above the ground (m)' --ylabel 'Share of searches reported in time'

out/radio.svg: out/radio.h5
	uavs-stats plot success $< -o $@ \
	    --xlabel 'Share of packets lost' --ylabel 'Share of searches reported in time'
