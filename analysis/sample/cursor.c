#include "analysis/sample/cursor.h"

#include <math.h>

#include "base/text.h"

struct uavs_cursor_block {
    const struct uavs_stored_column *column; /* NULL if the table lacks it */
    double *numbers;
    const char **texts;
    const char **choices;
    size_t nchoices;
};

enum uavs_status uavs_cursor_on_rows(struct uavs_cursor *cursor,
                                     const struct uavs_stored_table *table, uint64_t run,
                                     struct uavs_error *err)
{
    uint64_t count;
    *cursor = (struct uavs_cursor){.table = table};
    UAVS_TRY(uavs_stored_rows_of(table, run, &cursor->next, &count, err));
    cursor->end = cursor->next + count;
    return UAVS_OK;
}

static bool split_choices(struct uavs_arena *arena, struct uavs_cursor_block *block)
{
    for (struct uavs_words words = {.rest = block->column->choices}; uavs_words_next(&words);) {
        const char **choice = UAVS_APPEND(arena, block->choices, block->nchoices);
        if (!choice) {
            return false;
        }
        *choice = uavs_arena_bytes(arena, words.word, words.length);
        if (!*choice) {
            return false;
        }
    }
    return true;
}

static bool add_block(struct uavs_cursor *cursor, const char *name)
{
    struct uavs_arena *arena = &cursor->arena;
    struct uavs_cursor_block *block = UAVS_APPEND(arena, cursor->blocks, cursor->nblocks);
    if (!block) {
        return false;
    }
    block->column = uavs_stored_find(cursor->table, name);
    if (!block->column) {
        return true;
    }
    uint64_t nrows = cursor->table->nrows;
    size_t rows = nrows < UAVS_BLOCK_ROWS ? (size_t)nrows : UAVS_BLOCK_ROWS;
    if (block->column->type == UAVS_STORED_TEXT) {
        block->texts = uavs_arena_alloc(arena, rows, sizeof *block->texts);
        return block->texts;
    }
    block->numbers = uavs_arena_alloc(arena, rows, sizeof *block->numbers);
    return block->numbers && split_choices(arena, block);
}

size_t uavs_cursor_column(struct uavs_cursor *cursor, const char *name)
{
    size_t place = cursor->nblocks;
    cursor->out_of_memory |= !add_block(cursor, name);
    return place;
}

static enum uavs_status read_blocks(struct uavs_cursor *cursor, struct uavs_error *err)
{
    uint64_t left = cursor->end - cursor->next;
    cursor->held = left < UAVS_BLOCK_ROWS ? (size_t)left : UAVS_BLOCK_ROWS;
    cursor->place = 0;
    for (size_t i = 0; i < cursor->nblocks; i++) {
        struct uavs_cursor_block *block = &cursor->blocks[i];
        if (block->texts) {
            UAVS_TRY(
                uavs_stored_texts(block->column, cursor->next, cursor->held, block->texts, err));
        } else if (block->numbers) {
            UAVS_TRY(uavs_stored_numbers(block->column, cursor->next, cursor->held, block->numbers,
                                         err));
        }
    }
    return UAVS_OK;
}

bool uavs_cursor_next(struct uavs_cursor *cursor, struct uavs_error *err)
{
    if (cursor->out_of_memory) {
        cursor->status = uavs_no_memory(err);
    }
    if (cursor->status != UAVS_OK || cursor->next >= cursor->end) {
        return false;
    }
    if (++cursor->place >= cursor->held) {
        cursor->status = read_blocks(cursor, err);
    }
    cursor->next++;
    return cursor->status == UAVS_OK;
}

double uavs_cursor_number(const struct uavs_cursor *cursor, size_t place)
{
    const struct uavs_cursor_block *block = &cursor->blocks[place];
    return block->numbers ? block->numbers[cursor->place] : NAN;
}

const char *uavs_cursor_text(const struct uavs_cursor *cursor, size_t place)
{
    const struct uavs_cursor_block *block = &cursor->blocks[place];
    if (block->texts) {
        return block->texts[cursor->place];
    }
    double choice = uavs_cursor_number(cursor, place);
    return choice >= 0 && choice < (double)block->nchoices ? block->choices[(size_t)choice] : NULL;
}

enum uavs_status uavs_cursor_close(struct uavs_cursor *cursor)
{
    uavs_arena_free(&cursor->arena);
    return cursor->status;
}
