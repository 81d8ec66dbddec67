// How fast an OBJ file is read, as a Markdown table. The files are terrains as Blender writes them, with six
// decimals and a normal at each corner.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <cairn/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { RUNS = 3 };

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Returns its bytes.
static long write_terrain(const char *path, int cells, bool quads) {
    FILE *file = fopen(path, "w");
    if (!file) return -1;
    for (int row = 0; row <= cells; row++)
        for (int column = 0; column <= cells; column++)
            fprintf(file, "v %.6f %.6f %.6f\n", 0.37 * column, 4 * sin(0.05 * column) * cos(0.07 * row),
                    0.37 * row);
    fputs("vn 0 1 0\n", file);
    for (int cell = 0; cell < cells * cells; cell++) {
        const int a = 1 + cell + cell / cells, b = a + cells + 1;
        if (quads)
            fprintf(file, "f %d//1 %d//1 %d//1 %d//1\n", a, b, b + 1, a + 1);
        else
            fprintf(file, "f %d//1 %d//1 %d//1\nf %d//1 %d//1 %d//1\n", a, b, a + 1, a + 1, b, b + 1);
    }
    const long size = ftell(file);
    return fclose(file) == 0 ? size : -1;
}

static double time_reading(const char *path, bool as_scene) {
    double best = HUGE_VAL;
    for (int run = 0; run < RUNS; run++) {
        cairn_error error;
        const double start = seconds();
        cairn_scene *scene = as_scene ? cairn_scene_read_file(path, NULL, &error) : NULL;
        cairn_geometry *geometry = as_scene ? NULL : cairn_geometry_read_file(path, NULL, &error);
        best = fmin(best, seconds() - start);
        cairn_scene_destroy(scene), cairn_geometry_destroy(geometry);
        if (error.status != CAIRN_OK) fprintf(stderr, "%s\n", error.message), unlink(path), exit(1);
    }
    return best;
}

int main(void) {
    char path[] = "/tmp/cairn-terrain-XXXXXX";
    if (close(mkstemp(path)) != 0) return perror(path), 1;
    puts("| OBJ | triangles | MB | ms to read | MB/s | ms as a scene, with its tree |\n| --- | --- | --- | "
         "--- | --- | --- |");
    for (int i = 0; i < 4; i++) {
        const int cells = (int[]){224, 708, 2237, 708}[i];
        const double megabytes = (double)write_terrain(path, cells, i == 3) / 1e6,
                     read = time_reading(path, false);
        printf("| %s | %d | %.1f | %.1f | %.0f | %.0f |\n", i == 3 ? "quads" : "triangles", 2 * cells * cells,
               megabytes, 1e3 * read, megabytes / read, 1e3 * time_reading(path, true));
    }
    return unlink(path);
}
