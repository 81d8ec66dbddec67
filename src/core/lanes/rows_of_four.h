// Rows to and from 4 lanes, for a backend that can interleave the halves of two Lanes.
#ifndef CAIRN_CORE_LANES_ROWS_OF_FOUR_H
#define CAIRN_CORE_LANES_ROWS_OF_FOUR_H

LANE_INLINE void transpose(const Lane in[4], Lane out[4]) {
    const Lane low02 = low_halves(in[0], in[2]), high02 = high_halves(in[0], in[2]);
    const Lane low13 = low_halves(in[1], in[3]), high13 = high_halves(in[1], in[3]);
    out[0] = low_halves(low02, low13);
    out[1] = high_halves(low02, low13);
    out[2] = low_halves(high02, high13);
    out[3] = high_halves(high02, high13);
}

LANE_INLINE void gather_row(const float *const from[4], Lane row[4]) {
    const Lane records[4] = {load_lanes(from[0]), load_lanes(from[1]), load_lanes(from[2]),
                             load_lanes(from[3])};
    transpose(records, row);
}

LANE_INLINE void scatter_row(float *const to[4], const Lane row[4]) {
    Lane records[4];
    transpose(row, records);
    UNROLL for (int i = 0; i < 4; i++) store_lanes(to[i], records[i]);
}

#endif
