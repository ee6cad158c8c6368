# Should a depot assign the drops, or should the drones bid for them, when the radio is poor?
#
# For a real town, give its GeoJSON footprints or OBJ mesh, and an open place for the depot in metres
# from its middle:
#
#     make clean all BUILDINGS=town.geojson EAST=40 NORTH=-25

include ../common.mk

REPLICATIONS ?= 20
LOSSES       ?= 0,40%,60%,80%,90%,95%
EAST         ?= 0
NORTH        ?= 0

PLACE := --set east=$(EAST) --set north=$(NORTH) \
         $(if $(BUILDINGS),--set "real.file=$(BUILDINGS)" --set town.density=0)

all: out/success.svg out/done.svg out/tracks.svg out/town.svg
	@echo && uavs-stats success out/study.h5
	@echo && echo "The figures and results are in $(CURDIR)/out."

out/study.h5: delivery.xml Makefile
	@mkdir -p out
	uavs-batch $< $(PLACE) -n $(REPLICATIONS) \
	    --sweep method=cbba,central --sweep loss=$(LOSSES) -o $@ >/dev/null

out/flight.h5: delivery.xml Makefile
	@mkdir -p out
	uavs-run $< $(PLACE) --trace -o $@ >/dev/null

out/success.svg: out/study.h5
	uavs-stats plot success $< --x loss --by method --xlabel 'Share of messages lost' \
	    --ylabel 'Chance that all drops are made in time' -o $@

out/done.svg: out/study.h5
	uavs-stats plot sweep $< --x loss --by method --y drops.done --xlabel 'Share of messages lost' \
	    --ylabel 'Share of drops made in time' -o $@

out/tracks.svg: out/flight.h5
	uavs-stats plot tracks $< -o $@

out/town.svg: delivery.xml Makefile
	@mkdir -p out
	uavs-scenario preview $< $(PLACE) -o $@
