// Two peers play one game over a slow network. Each steps at once with a guess at the other's input, and when
// the real one arrives and differs, goes back to that frame and plays forward again. They exchange hashes to
// see that they agree.
#include <cairn/cairn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLAYERS = 2, FRAMES = 600, HISTORY = 8, SHOTS = 6 };
enum { LEFT = 1, RIGHT = 2, FIRE = 4 };

// What the game keeps beside the world. As a module it is rolled back and hashed with it.
typedef struct {
    cairn_body balls[PLAYERS], shots[SHOTS];
    uint32_t fired;
} Game;

typedef struct {
    int player, delay; // frames that the other's input takes to arrive; less than HISTORY
    cairn_world *world;
    cairn_shape *shot;
    Game game;
    cairn_snapshot *history[HISTORY]; // the start of each recent frame
    uint8_t inputs[FRAMES][PLAYERS];  // as they were last played, real or guessed
    uint64_t hashes[FRAMES];
    int rollbacks, replayed;
} Peer;

static void require(const Peer *peer, cairn_status status) {
    if (status == CAIRN_OK) return;
    (void)fprintf(stderr, "%s\n", cairn_world_last_error(peer->world).message);
    exit(EXIT_FAILURE);
}

// ---- The game

static void save_game(void *context, cairn_writer *writer) {
    const Game *game = context;
    cairn_write(writer, "balls", CAIRN_VALUE_U64, game->balls, PLAYERS);
    cairn_write(writer, "shots", CAIRN_VALUE_U64, game->shots, SHOTS);
    cairn_write(writer, "fired", CAIRN_VALUE_U32, &game->fired, 1);
}

static cairn_status load_game(void *context, cairn_reader *reader, bool commit) {
    Game game;
    cairn_read(reader, "balls", CAIRN_VALUE_U64, game.balls, PLAYERS);
    cairn_read(reader, "shots", CAIRN_VALUE_U64, game.shots, SHOTS);
    cairn_read(reader, "fired", CAIRN_VALUE_U32, &game.fired, 1);
    if (commit) *(Game *)context = game;
    return CAIRN_OK;
}

static cairn_body add(cairn_world *world, cairn_shape *shape, cairn_body_kind kind, cairn_point position) {
    cairn_body_def def = cairn_body_defaults();
    def.shape = shape, def.kind = kind, def.position = position;
    return cairn_body_create(world, &def, NULL);
}

static void begin_game(Peer *peer) {
    cairn_shape *ground = cairn_shape_plane(NULL, NULL), *ball = cairn_shape_sphere(0.5f, NULL, NULL),
                *crate = cairn_shape_box((cairn_vec3){0.3f, 0.3f, 0.3f}, NULL, NULL);
    peer->world = cairn_world_create(NULL, NULL);
    peer->shot = cairn_shape_sphere(0.2f, NULL, NULL);
    add(peer->world, ground, CAIRN_BODY_STATIC, (cairn_point){0, 0, 0});
    for (int row = 0; row < 5; row++)
        for (int i = 0; i < 8; i++)
            add(peer->world, crate, CAIRN_BODY_DYNAMIC, (cairn_point){0.7 * i - 2.5, 0.3 + 0.6 * row, -4});
    for (int i = 0; i < PLAYERS; i++)
        peer->game.balls[i] = add(peer->world, ball, CAIRN_BODY_DYNAMIC, (cairn_point){2 * i - 1, 0.5, 0});
    cairn_shape_release(ground), cairn_shape_release(ball), cairn_shape_release(crate);

    cairn_module_def module = cairn_module_defaults();
    module.name = "game", module.save = save_game, module.load = load_game, module.context = &peer->game;
    require(peer, cairn_world_add_module(peer->world, &module));
    for (int i = 0; i < HISTORY; i++) peer->history[i] = cairn_snapshot_create(NULL, NULL);
}

// The oldest shot makes way for the newest, so a rollback has both a creation and a destruction to undo.
static void obey(Peer *peer, int player, uint8_t input) {
    const cairn_body ball = peer->game.balls[player];
    cairn_body_apply_force(peer->world, ball,
                           (cairn_vec3){input & LEFT    ? -2000.0f
                                        : input & RIGHT ? 2000.0f
                                                        : 0,
                                        0, 0});
    if (!(input & FIRE)) return;
    cairn_body *shot = &peer->game.shots[peer->game.fired++ % SHOTS];
    cairn_point from = cairn_body_pose(peer->world, ball).position;
    from.y += 1;
    if (shot->id) cairn_body_destroy(peer->world, *shot);
    *shot = add(peer->world, peer->shot, CAIRN_BODY_DYNAMIC, from);
    cairn_body_set_velocity(peer->world, *shot, (cairn_vec3){0, 1, -25});
}

static uint8_t real_input(int player, int frame) {
    const int turn = frame / (17 + 6 * player) % 4;
    return (uint8_t)((turn == 0 || turn == 3 ? LEFT : RIGHT) | (frame % (41 + 10 * player) == 20 ? FIRE : 0));
}

// ---- The rollback

static void play_frame(Peer *peer, int frame) {
    require(peer, cairn_world_snapshot(peer->world, peer->history[frame % HISTORY]));
    for (int player = 0; player < PLAYERS; player++) obey(peer, player, peer->inputs[frame][player]);
    require(peer, cairn_world_step(peer->world));
    peer->hashes[frame] = cairn_world_hash(peer->world);
}

// The other's input for `frame` has arrived, and `played` frames have been played. The guess for the later
// ones is that it steers on as it did.
static void receive(Peer *peer, int frame, int played) {
    const int other = 1 - peer->player;
    const uint8_t input = real_input(other, frame);
    if (peer->inputs[frame][other] == input) return;
    require(peer, cairn_world_restore(peer->world, peer->history[frame % HISTORY], CAIRN_KEEP_TIME));
    for (int later = frame; later < played; later++, peer->replayed++) {
        peer->inputs[later][other] = later == frame ? input : input & (LEFT | RIGHT);
        play_frame(peer, later);
    }
    peer->rollbacks++;
}

static void play(Peer *peer) {
    const int other = 1 - peer->player;
    for (int now = 0; now < FRAMES + peer->delay; now++) {
        if (now >= peer->delay) receive(peer, now - peer->delay, now < FRAMES ? now : FRAMES);
        if (now >= FRAMES) continue;
        peer->inputs[now][peer->player] = real_input(peer->player, now);
        peer->inputs[now][other] = now ? peer->inputs[now - 1][other] & (LEFT | RIGHT) : 0;
        play_frame(peer, now);
    }
    printf("peer %d, %d frames behind: %d rollbacks, %d frames replayed, %" PRIu32 " shots, hash %016" PRIx64
           "\n",
           peer->player, peer->delay, peer->rollbacks, peer->replayed, peer->game.fired,
           peer->hashes[FRAMES - 1]);
}

int main(void) {
    static Peer peers[PLAYERS] = {{.player = 0, .delay = 3}, {.player = 1, .delay = 7}};
    for (Peer *peer = peers; peer < peers + PLAYERS; peer++) begin_game(peer), play(peer);

    int agreed = 0;
    while (agreed < FRAMES && peers[0].hashes[agreed] == peers[1].hashes[agreed]) agreed++;
    cairn_difference difference;
    require(&peers[0], cairn_world_compare(peers[0].world, peers[1].world, &difference));
    printf("they agree on %d of %d frames\n", agreed, FRAMES);
    if (difference.found) printf("they differ in %s: %s\n", difference.object, difference.field);

    for (Peer *peer = peers; peer < peers + PLAYERS; peer++) {
        for (int i = 0; i < HISTORY; i++) cairn_snapshot_destroy(peer->history[i]);
        cairn_shape_release(peer->shot);
        cairn_world_destroy(peer->world);
    }
    return agreed < FRAMES || difference.found;
}
