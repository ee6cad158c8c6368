#include "analysis/figures/gnuplot.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "analysis/figures/fonts.h"
#include "analysis/figures/gnuplot_process.h"
#include "analysis/figures/lettering.h"
#include "analysis/figures/retouch.h"
#include "analysis/print/escape.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/utf8.h"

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
    const char *name = base_name(path);
    if (!uavs_utf8_is_valid(name) || strpbrk(name, "\t\n\r")) {
        return uavs_fail(
            err, UAVS_EINPUT, UAVS_IN_FILE(path),
            "a script cannot spell this name; give the figure one in UTF-8, on one line");
    }
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(folder), "cannot make the folder: %s",
                         strerror(errno));
    }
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
    int cause =
        script->failed ? ENOMEM : uavs_gnuplot_exchange(script, image, &complaints, &exit_status);
    enum uavs_status status = UAVS_EIO;
    if (cause == ENOENT) {
        uavs_error_add(err, false, UAVS_NOWHERE,
                       "figures need gnuplot, which is not on the PATH; on Debian, install the "
                       "package gnuplot-nox");
    } else if (cause != 0) {
        uavs_error_add(err, false, UAVS_NOWHERE, "cannot run gnuplot: %s", strerror(cause));
    } else if (exit_status != 0 || !uavs_image_find(image, terminal_for(path)->ending)) {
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
    if (strstr(terminal_for(path)->name, "cairo")) {
        uavs_fonts_substitute(&script, path, err);
    }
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
            uavs_retouch_text(&image);
        } else if (strcmp(terminal_for(path)->extension, ".pdf") == 0) {
            uavs_retouch_pdf(&image);
        } else if (strcmp(terminal_for(path)->extension, ".png") == 0) {
            uavs_retouch_png(&image);
        }
        status = image.failed ? uavs_no_memory(err)
                              : uavs_file_write(path ? path : "-", image.bytes, image.length, err);
    }
    uavs_text_free(&image);
    return status;
}
