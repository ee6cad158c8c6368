SCENARIO = mission.xml
SWEEP = wind.speed=0m/s:12m/s:3m/s

include ../study.mk
