/* The annual flow of the Nile at Aswan, 1871 to 1970 (Cobb, 1978; public domain). */
#ifndef NILE_H
#define NILE_H

enum { NILE_YEARS = 100 };

static const double nile_flow[NILE_YEARS] = {
    1120, 1160, 963, 1210, 1160, 1160, 813,  1230, 1370, 1140, 995,  935,  1110, 994,  1020,
    960,  1180, 799, 958,  1140, 1100, 1210, 1150, 1250, 1260, 1220, 1030, 1100, 774,  840,
    874,  694,  940, 833,  701,  916,  692,  1020, 1050, 969,  831,  726,  456,  824,  702,
    1120, 1100, 832, 764,  821,  768,  845,  864,  862,  698,  845,  744,  796,  1040, 759,
    781,  865,  845, 944,  984,  897,  822,  1010, 771,  676,  649,  846,  812,  742,  801,
    1040, 860,  874, 848,  890,  744,  749,  838,  1050, 918,  986,  797,  923,  975,  815,
    1020, 906,  901, 1170, 912,  746,  919,  718,  714,  740};

/* A local-level model of it: the first level's mean and variance, then the variances of a year's
 * change in level and of an observation. */
static const double nile_start = 1000, nile_start_variance = 40000;
static const double nile_step_variance = 1469.1, nile_noise_variance = 15099;

#endif
