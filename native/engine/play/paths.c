#include "play/paths.h"

#include <limits.h>

/* A step costs less than this, so a ring of buckets is a priority queue. */
#define BUCKETS 2048
#define MOST_VISITS (8 * SQUARES + 1)

static const int STEPS[8][2] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};

static bool is_rock(const struct library *nh, int square)
{
    return rm_typ(tile_on(nh, square)) < NH_POOL;
}

/* Doorways, and rock that has yet to be opened, are entered and left in straight lines. */
static bool bars_diagonals(const struct library *nh, int square)
{
    return is_rock(nh, square) || rm_typ(tile_on(nh, square)) == NH_DOOR;
}

/* hack.c: moverock */
static bool boulder_can_move(const struct library *nh, int x, int y, bool diagonal)
{
    if (!on_map(x, y))
        return false;
    int square = square_at(x, y);
    return !is_rock(nh, square) && terrain_on(nh, square) <= TILE_OPEN_DOOR &&
           !boulder_on(nh, square) && !(diagonal && bars_diagonals(nh, square));
}

static int add(int cost, uint8_t extra)
{
    return cost < 0 || extra == IMPASSABLE ? -1 : cost + extra;
}

/* Returns -1 if the step cannot be made (hack.c: test_move). */
static int step_cost(const struct library *nh, const struct costs *costs, int x, int y, int dx,
                     int dy)
{
    int from = square_at(x, y), to = square_at(x + dx, y + dy);
    int cost = add(0, costs->terrain[terrain_on(nh, to)]);
    if (cost < 0 || undiggable_on(nh, to))
        return -1;
    if (dx && dy) {
        if (bars_diagonals(nh, from) || bars_diagonals(nh, to))
            return -1;
        if (is_rock(nh, square_at(x + dx, y)) && is_rock(nh, square_at(x, y + dy)))
            cost = add(cost, costs->squeeze);
    }
    if (boulder_on(nh, to))
        cost = add(cost, boulder_can_move(nh, x + 2 * dx, y + 2 * dy, dx && dy)
                             ? costs->loose_boulder
                             : costs->stuck_boulder);
    if (monster_on(nh, to))
        cost = add(cost, monst_mpeaceful(monster_on(nh, to)) ? costs->peaceful : costs->hostile);
    return shop_on(nh, to) ? add(cost, costs->shop) : cost;
}

static int trace_back(const short *came_from, int start, int end, int *path)
{
    int length = 0;
    for (int square = end; square != start; square = came_from[square])
        length++;
    for (int i = length - 1, square = end; i >= 0; i--, square = came_from[square])
        path[i] = square;
    return length;
}

int find_path(const struct library *nh, const struct costs *costs, const bool *goals, int *path,
              int *total_cost)
{
    struct {
        short square, next;
    } visits[MOST_VISITS + 1];
    short buckets[BUCKETS] = {0}, came_from[SQUARES];
    uint8_t trap_cost[SQUARES] = {0};
    int best[SQUARES];
    for (int square = 0; square < SQUARES; square++)
        best[square] = INT_MAX;
    EACH_TRAP(nh, trap) {
        int square = square_at(trap_tx(trap), trap_ty(trap));
        trap_cost[square] = goals[square] ? 0 : costs->trap[trap_ttyp(trap)];
    }

    int start = square_at(you_ux(nh->u), you_uy(nh->u)), made = 1, waiting = 1;
    visits[1].square = start, visits[1].next = 0;
    buckets[0] = 1, best[start] = 0;
    for (int reached = 0; waiting; reached++)
        for (short *bucket = &buckets[reached % BUCKETS]; *bucket;) {
            int square = visits[*bucket].square, x = square / NH_ROWNO, y = square % NH_ROWNO;
            *bucket = visits[*bucket].next, waiting--;
            if (best[square] != reached)
                continue;
            if (goals[square]) {
                *total_cost = reached;
                return trace_back(came_from, start, square, path);
            }
            for (size_t i = 0; i < COUNT(STEPS); i++) {
                int dx = STEPS[i][0], dy = STEPS[i][1], next = square_at(x + dx, y + dy);
                if (!on_map(x + dx, y + dy) || best[next] <= reached + 1)
                    continue;
                int cost = add(step_cost(nh, costs, x, y, dx, dy), trap_cost[next]);
                if (cost < 0 || reached + cost >= best[next])
                    continue;
                best[next] = reached + cost, came_from[next] = square;
                short *later = &buckets[best[next] % BUCKETS];
                visits[++made].square = next, visits[made].next = *later;
                *later = made, waiting++;
            }
        }
    return -1;
}
