# Trains a drone to fly down a lane of pillars, and counts its successes in games that it has not
# seen. It needs three packages: pip install 'stable-baselines3>=2.6' h5py pandas.

include ../common.mk

PYTHON ?= python3
STEPS  ?= 650000
GAMES  ?= 100

# Training has the scenario's seed, so these games are new to the policy.
PLAY = uavs-batch lane.xml --seed 2

all: out/lane.svg out/untrained.h5 out/trained.h5
	@echo && uavs-stats success untrained=out/untrained.h5 trained=out/trained.h5
	@echo && echo "The figure, the policy and the results are in $(CURDIR)/out."

out/policy.json: lane.xml train.py
	rm -rf out/stages
	$(PYTHON) train.py out --steps $(STEPS)

out/untrained.h5: out/policy.json
	$(PLAY) -n $(GAMES) --set agent.policy=out/stages/0.json -o $@ >/dev/null

out/trained.h5: out/policy.json
	$(PLAY) -n $(GAMES) --set agent.policy=$< -o $@ >/dev/null

out/curve.csv: out/policy.json
	for stage in out/stages/*.json; do \
	    $(PLAY) -n $(GAMES) --set agent.policy=$$stage -o $${stage%.json}.h5 >/dev/null || exit; \
	done
	uavs-stats success out/stages/*.h5 --format csv >$@

out/before.h5: out/policy.json
	$(PLAY) -n 3 --trace --set agent.policy=out/stages/0.json -o $@ >/dev/null

out/after.h5: out/policy.json
	$(PLAY) -n 3 --trace --set agent.policy=$< -o $@ >/dev/null

out/lane.svg: draw.py out/curve.csv out/before.h5 out/after.h5
	$(PYTHON) $^ $@
