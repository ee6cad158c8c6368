# The figures and the table of a paper, from the relay example's scenario. The same commands give
# the same bytes, so a figure changes only when the study does.
#
#   make           flies the study, and writes out/*.pdf, out/*.svg and out/latency.tex
#   make paper     sets paper.tex, which includes them; it needs pdflatex
#   make readme    renews the figure in this project's README
#
# To restyle a figure, edit its script in out/scripts, and run gnuplot on it there.

include ../common.mk

SCENARIO      = ../relay/relay.xml
REPLICATIONS ?= 40
COLUMN        = --width 89mm --script out/scripts

.PHONY: paper readme

all: out/quantiles.pdf out/tail.pdf out/quantiles.svg out/latency.tex

out/study.h5: $(SCENARIO) Makefile
	@mkdir -p out
	uavs-batch $< -n $(REPLICATIONS) --sweep link=75kbps:200kbps:25kbps -o $@ >/dev/null

out/quantiles.pdf: out/study.h5
	uavs-stats plot sweep $< --y status --xlabel 'Link rate (kbit/s)' $(COLUMN) -o $@

out/tail.pdf: out/study.h5
	uavs-stats plot tail $< --y status --where 'link<=125kbps' --deadline 100ms $(COLUMN) -o $@

out/quantiles.svg: out/study.h5
	uavs-stats plot sweep $< --y status --xlabel 'Link rate (kbit/s)' --width 140mm --height 80mm -o $@

out/latency.tex: out/study.h5
	uavs-stats latency $< --columns link,flow,on_time,mean_ms,p95_ms -o $@

paper: all
	pdflatex -interaction=batchmode -output-directory=out paper.tex

readme: out/quantiles.svg
	cp $< ../../man/figures/quantiles.svg
