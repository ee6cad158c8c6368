SCENARIO = relay.xml
SWEEP = link=75kbps:175kbps:25kbps

include ../study.mk
