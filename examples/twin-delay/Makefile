# The two experiments of the paper on UAVSPSS (uavs-twins(7)): the delay of generating 1,000 twins,
# and of syncing 5 twins 100 times each. The logs come from simulated flights.

include ../common.mk

all: out/generation.svg out/synchronisation.svg
	@echo && uavs-stats timing out/generation.h5
	@echo && uavs-stats timing out/synchronisation.h5 --by vehicle
	@echo && echo "The figures and results are in $(CURDIR)/out."

out/%.csv: %.xml
	@mkdir -p out
	uavs-run $< --trace -o out/$*-flight.h5 >/dev/null
	uavs-telemetry convert out/$*-flight.h5 --format csv --fields attitude,battery,earth -o $@

out/%.h5: out/%.csv
	uavs-run --twin $< --timing -o $@ >/dev/null

out/generation.svg: out/generation.h5
	uavs-stats plot timing $< -o $@

out/synchronisation.svg: out/synchronisation.h5
	uavs-stats plot timing $< --by vehicle -o $@
