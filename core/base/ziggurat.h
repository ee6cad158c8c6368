/* The layers of the normal sampler (Marsaglia and Tsang, 2000, "The ziggurat method for generating
 * random variables"). They cover exp(-x^2 / 2) for x >= 0, and have equal areas.
 *
 * Layer i reaches out to edge i, and up from the curve's height there to that at edge i + 1. The
 * lowest stands on the axis, and its part beyond edge 1 stands for the tail. */
#ifndef UAVS_BASE_ZIGGURAT_H
#define UAVS_BASE_ZIGGURAT_H

enum { UAVS_ZIGGURAT_LAYERS = 256 };

extern const double uavs_ziggurat_edges[UAVS_ZIGGURAT_LAYERS + 1];

#endif
