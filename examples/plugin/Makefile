# A position controller in a plug-in: a stiffer spring holds its place better, and works harder.

include ../common.mk

REPLICATIONS ?= 20
PLOT          = uavs-stats plot sweep $< --xlabel 'Natural frequency (rad/s)' -o $@

all: out/stretch.svg out/effort.svg
	@echo && uavs-stats metrics out/study.h5 | grep -E 'metric|stretch|effort'
	@echo && echo "The figures and results are in $(CURDIR)/out."

out/spring.so: spring.c
	@mkdir -p out
	$(call WITH_UAVS,--cflags) -O2 -shared -fPIC $< -lm -o $@

out/study.h5: hover.xml out/spring.so
	uavs-batch $< --plugin out/spring.so -n $(REPLICATIONS) --sweep rate=0.5:2.5:0.25 -o $@ >/dev/null

out/stretch.svg: out/study.h5
	$(PLOT) --y fleet.stretch_m --ylabel 'Mean distance from its place (m)'

out/effort.svg: out/study.h5
	$(PLOT) --y fleet.effort_mps2 --ylabel 'Mean pull (m/s²)'
