/* A tank that a pump fills and a valve drains, with a noisy gauge. Levels are in metres. */
#ifndef TANK_H
#define TANK_H

/* The emulator's inputs. */
enum { TANK_LEVEL, TANK_PUMP, TANK_VALVE, TANK_INPUTS };

#define TANK_FIRST_MEAN 1.5
#define TANK_FIRST_SD 0.15
#define TANK_STEP_SD 0.03
#define TANK_GAUGE_SD 0.08

#endif
