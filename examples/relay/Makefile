SCENARIO = relay.xml
SWEEP = range=280m:440m:40m

include ../study.mk
