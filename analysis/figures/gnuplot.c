#include "analysis/figures/gnuplot.h"

#include <errno.h>

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/escape.h"
#include "analysis/figures/lettering.h"
#include "base/file.h"
#include "base/memory.h"

/* Each terminal has its own idea of a point. The scales make the three come out alike. */
static const struct terminal {
    const char *extension;
    const char *name;
    const char *ending; /* what a whole file has near its end */
    double per_inch;    /* of the terminal's unit of size */
    double font, stroke, marker, dash;
} terminals[] = {
    {".svg", "svg", "</svg>", 96, 1.333, 1.5, 0.85, 1},
    {".png", "pngcairo", "IEND", 300, 3.125, 4.7, 2.3, 1.7},
    {".pdf", "pdfcairo", "%%EOF", 1, 0.75, 2.25, 0.55, 1.7},
    {".txt", "dumb", .ending = "\n"},
};

static const char *base_name(const char *path)
{
    if (!path) {
        return "figure.txt";
    }
    const char *slash = strrchr(path, '/');
    return uavs_is_standard(path) ? "figure.svg" : slash ? slash + 1 : path;
}

static const struct terminal *terminal_for(const char *path)
{
    const char *extension = strrchr(base_name(path), '.');
    for (size_t i = 0; extension && i < UAVS_COUNT(terminals); i++) {
        if (strcasecmp(extension, terminals[i].extension) == 0) {
            return &terminals[i];
        }
    }
    return NULL;
}

enum uavs_status uavs_figure_check_path(const char *path, struct uavs_error *err)
{
    if (!terminal_for(path)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                         "cannot tell the figure's format; end its name with .svg, .png or .pdf, "
                         "or with .txt for text");
    }
    return UAVS_OK;
}

bool uavs_figure_is_text(const char *path)
{
    return terminal_for(path) && strcmp(terminal_for(path)->name, "dumb") == 0;
}

static void add_terminal(struct uavs_text *script, const struct uavs_figure *figure,
                         const struct terminal *terminal)
{
    if (figure->as_text) {
        uavs_text_printf(script,
                         "width = %d # characters\nheight = %d\n"
                         "set terminal dumb size width, height nofeed noenhanced mono\n",
                         uavs_lettering_column(figure->width_mm),
                         uavs_lettering_row(figure->height_mm));
        return;
    }
    uavs_text_printf(script, "width = %.2f # mm\nheight = %.2f\nstroke = %g\nmarker = %g\n",
                     figure->width_mm, figure->height_mm, terminal->stroke, terminal->marker);
    uavs_text_printf(script, "set terminal %s size ", terminal->name);
    if (terminal->per_inch == 1) {
        uavs_text_add(script, "(width / 25.4) in, (height / 25.4) in");
    } else {
        uavs_text_printf(script, "int(width * %g / 25.4 + 0.5), int(height * %g / 25.4 + 0.5)",
                         terminal->per_inch, terminal->per_inch);
    }
    uavs_text_printf(script,
                     " \\\n    noenhanced rounded font \"sans-serif,%g\" fontscale %g dashlength %g"
                     " background \"white\"\n",
                     UAVS_FONT_PT, terminal->font, terminal->dash);
}

static void add_drawing(struct uavs_text *script, const struct uavs_figure *figure)
{
    uavs_text_add(script, figure->as_text
                              ? "set border 3 back\n"
                                "set tics nomirror scale 0\n"
                              : "set border 3 front lw 0.5*stroke\n"
                                "set tics out nomirror scale 0.6\n"
                                "set xtics offset 0, 0.2\n"
                                "set ytics offset 0.4, 0\n"
                                "set grid back lt 1 lc rgb \"#e4e4e4\" lw 0.4*stroke\n");
    uavs_text_printf(script, "unset key\nset multiplot\n\n%s\n\nunset multiplot\nunset output\n",
                     uavs_text_of(&figure->commands));
    script->failed |= figure->commands.failed || figure->data.failed;
}

/* The "./" keeps gnuplot from taking a name that begins with < or | for a command. */
static void add_file_name(struct uavs_text *script, const char *name, int length, const char *end)
{
    struct uavs_text path = {0};
    uavs_text_printf(&path, "./%.*s%s", length, name, end);
    uavs_escape_gnuplot(script, uavs_text_of(&path));
    script->failed |= path.failed;
    uavs_text_free(&path);
}

static enum uavs_status keep_file(const char *folder, const char *name, int length, const char *end,
                                  const struct uavs_text *contents, struct uavs_error *err)
{
    struct uavs_text path = {0};
    uavs_text_printf(&path, "%s/%.*s%s", folder, length, name, end);
    if (path.failed || contents->failed) {
        uavs_text_free(&path);
        return uavs_no_memory(err);
    }
    enum uavs_status status =
        uavs_file_write(path.bytes, uavs_text_of(contents), contents->length, err);
    uavs_text_free(&path);
    return status;
}

static enum uavs_status keep_script(const struct uavs_figure *figure, const char *path,
                                    const char *folder, struct uavs_error *err)
{
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(folder), "cannot make the folder: %s",
                         strerror(errno));
    }
    const char *name = base_name(path);
    const char *extension = strrchr(name, '.');
    int stem = (int)(extension - name);
    struct uavs_text script = {0};
    uavs_text_add(&script,
                  "# Run gnuplot on this file, in its folder.\nset encoding utf8\ndata = ");
    add_file_name(&script, name, stem, ".dat");
    uavs_text_add(&script, "\n");
    add_terminal(&script, figure, terminal_for(path));
    uavs_text_add(&script, "set output ");
    add_file_name(&script, name, stem, extension);
    uavs_text_add(&script, "\n");
    add_drawing(&script, figure);
    enum uavs_status status = keep_file(folder, name, stem, ".gp", &script, err);
    uavs_text_free(&script);
    return status == UAVS_OK ? keep_file(folder, name, stem, ".dat", &figure->data, err) : status;
}

/* The environment, with the time zone fixed: it sets the length of the date in a PDF. */
static char **child_environment(void)
{
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **variables = calloc(count + 2, sizeof *variables);
    if (variables) {
        size_t kept = 0;
        variables[kept++] = "TZ=UTC0";
        for (size_t i = 0; i < count; i++) {
            if (strncmp(environ[i], "TZ=", strlen("TZ=")) != 0) {
                variables[kept++] = environ[i];
            }
        }
    }
    return variables;
}

enum { STREAMS = 3 }; /* standard input, output and error */

/* Gives 0 or an errno. */
static int run_gnuplot(const int streams[STREAMS], int *exit_status)
{
    /* Given a file's name, gnuplot stops at the first error. */
    char *arguments[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause != 0) {
        return cause;
    }
    for (int i = 0; cause == 0 && i < STREAMS; i++) {
        cause = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    char **variables = child_environment();
    pid_t child = 0;
    if (cause == 0) {
        cause = variables ? posix_spawnp(&child, arguments[0], &actions, NULL, arguments, variables)
                          : ENOMEM;
    }
    free(variables);
    posix_spawn_file_actions_destroy(&actions);
    while (cause == 0 && waitpid(child, exit_status, 0) < 0) {
        cause = errno == EINTR ? 0 : errno;
    }
    return cause;
}

static int read_back(int fd, struct uavs_text *contents)
{
    char block[BUFSIZ];
    ssize_t got;
    while ((got = pread(fd, block, sizeof block, (off_t)contents->length)) > 0 &&
           !contents->failed) {
        uavs_text_bytes(contents, block, (size_t)got);
    }
    return got < 0 ? errno : contents->failed ? ENOMEM : 0;
}

/* The streams are files in memory, so that nothing blocks and nothing is left behind. */
static int exchange(const struct uavs_text *script, struct uavs_text *image,
                    struct uavs_text *complaints, int *exit_status)
{
    int streams[STREAMS];
    int cause = 0;
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = memfd_create("gnuplot", MFD_CLOEXEC);
        cause = streams[i] < 0 ? errno : cause;
    }
    if (cause == 0 && (!uavs_write_all(streams[STDIN_FILENO], script->bytes, script->length) ||
                       lseek(streams[STDIN_FILENO], 0, SEEK_SET) != 0)) {
        cause = errno;
    }
    cause = cause ? cause : run_gnuplot(streams, exit_status);
    cause = cause ? cause : read_back(streams[STDOUT_FILENO], image);
    cause = cause ? cause : read_back(streams[STDERR_FILENO], complaints);
    for (int i = 0; i < STREAMS; i++) {
        if (streams[i] >= 0) {
            close(streams[i]);
        }
    }
    return cause;
}

static char *find(const struct uavs_text *image, const char *part)
{
    return image->length > 0 ? memmem(image->bytes, image->length, part, strlen(part)) : NULL;
}

/* Spaces take the date's place, as a PDF's index holds the offsets of what follows. */
static void blank_date(struct uavs_text *image)
{
    char *date = find(image, "/CreationDate (");
    char *end = date ? strchr(date, ')') : NULL;
    if (end) {
        memset(date, ' ', (size_t)(end - date) + 1);
    }
}

/* Without a pHYs chunk, LaTeX and word processors take a dot for a point. It follows the header,
 * and holds 11,811 dots to the metre, or 300 to the inch, and its CRC. */
static void state_resolution(struct uavs_text *image)
{
    static const char chunk[] = "\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76";
    const size_t size = sizeof chunk - 1;
    const size_t header = 33;
    size_t length = image->length;
    if (length < header || find(image, "pHYs")) {
        return;
    }
    uavs_text_bytes(image, chunk, size);
    if (!image->failed) {
        memmove(image->bytes + header + size, image->bytes + header, length - header);
        memcpy(image->bytes + header, chunk, size);
    }
}

/* Takes out the spaces that end lines, and the form feed that `nofeed` leaves in a multiplot.
 * That option also leaves the last line without its end. */
static void trim_lines(struct uavs_text *image)
{
    uavs_text_add(image, "\n");
    size_t kept = 0;
    for (size_t i = 0; i < image->length; i++) {
        char byte = image->bytes[i];
        while (byte == '\n' && kept > 0 && image->bytes[kept - 1] == ' ') {
            kept--;
        }
        if (byte != '\f') {
            image->bytes[kept++] = byte;
        }
    }
    image->length = kept;
}

static const char *last_line(struct uavs_text *text)
{
    while (text->length > 0 && strchr(" \n", text->bytes[text->length - 1])) {
        text->bytes[--text->length] = '\0';
    }
    const char *line = text->length > 0 ? strrchr(text->bytes, '\n') : NULL;
    return line ? line + 1 : text->length > 0 ? text->bytes : "it gave no reason";
}

static enum uavs_status draw(const struct uavs_text *script, const char *path,
                             struct uavs_text *image, struct uavs_error *err)
{
    struct uavs_text complaints = {0};
    int exit_status = 0;
    int cause = script->failed ? ENOMEM : exchange(script, image, &complaints, &exit_status);
    enum uavs_status status = UAVS_EIO;
    if (cause == ENOENT) {
        uavs_error_add(err, false, UAVS_NOWHERE,
                       "figures need gnuplot, which is not on the PATH; on Debian, install the "
                       "package gnuplot-nox");
    } else if (cause != 0) {
        uavs_error_add(err, false, UAVS_NOWHERE, "cannot run gnuplot: %s", strerror(cause));
    } else if (exit_status != 0 || !find(image, terminal_for(path)->ending)) {
        uavs_error_add(err, false, UAVS_IN_FILE(path),
                       "gnuplot could not draw it (%s); --script DIR keeps what it was given",
                       last_line(&complaints));
        status = UAVS_ERUN;
    } else {
        status = UAVS_OK;
    }
    uavs_text_free(&complaints);
    return status;
}

static enum uavs_status make_image(const struct uavs_figure *figure, const char *path,
                                   struct uavs_text *image, struct uavs_error *err)
{
    struct uavs_text script = {0};
    uavs_text_printf(&script, "set encoding utf8\n$data << END\n%sEND\ndata = \"$data\"\n",
                     uavs_text_of(&figure->data));
    add_terminal(&script, figure, terminal_for(path));
    add_drawing(&script, figure);
    enum uavs_status status = draw(&script, path, image, err);
    uavs_text_free(&script);
    return status;
}

enum uavs_status uavs_figure_svg(const struct uavs_figure *figure, struct uavs_text *svg,
                                 struct uavs_error *err)
{
    return make_image(figure, "-", svg, err);
}

enum uavs_status uavs_figure_render(const struct uavs_figure *figure, const char *path,
                                    const char *script_folder, struct uavs_error *err)
{
    UAVS_TRY(uavs_figure_check_path(path, err));
    if (script_folder) {
        UAVS_TRY(keep_script(figure, path, script_folder, err));
    }
    struct uavs_text image = {0};
    enum uavs_status status = make_image(figure, path, &image, err);
    if (status == UAVS_OK) {
        if (figure->as_text) {
            trim_lines(&image);
        } else if (strcmp(terminal_for(path)->extension, ".pdf") == 0) {
            blank_date(&image);
        } else if (strcmp(terminal_for(path)->extension, ".png") == 0) {
            state_resolution(&image);
        }
        status = image.failed ? uavs_no_memory(err)
                              : uavs_file_write(path ? path : "-", image.bytes, image.length, err);
    }
    uavs_text_free(&image);
    return status;
}
