/* The file formats behind lw_data_load and lw_data_save. Errors leave out the file's name. */
#ifndef LW_EMU_DATA_FILES_H
#define LW_EMU_DATA_FILES_H

#include "emu/data/data.h"

enum { LW_MAX_NPY_AXES = 32 };

/* An array in C order and the host's byte order. Each item is one element of `items`. */
typedef struct lw_npy {
    lw_data items;
    uint32_t rank;
    uint64_t extents[LW_MAX_NPY_AXES]; /* the slowest first */
} lw_npy;

bool lw_npy_parse(lw_npy *npy, const void *bytes, size_t size, char **error);
/* Whether a dtype can describe the data. */
bool lw_check_npy(const lw_data *data, char **error);
bool lw_npy_encode(const lw_data *data, lw_text *file, char **error);

/* A picture is a grid of pixels of 1 to 4 channels (grey, grey and alpha, RGB, RGBA), each a
 * uchar or a ushort. */
bool lw_png_parse(lw_data *picture, const void *bytes, size_t size, char **error);
bool lw_png_encode(const lw_data *picture, lw_text *file, char **error);

/* Floats get 0 to 1, and integers the stored numbers. An element of 2 to 4 scalars takes one pixel,
 * and so does a single scalar with `by_pixel`; else the channels follow each other. */
bool lw_picture_to_data(lw_data *data, const lw_layout *layout, const lw_data *picture,
                        bool by_pixel, char **error);
/* Whether the data has the shape of a picture. */
bool lw_check_picture(const lw_data *data, char **error);
/* Floats are clamped to 0 to 1 and rounded; integers must fit. `channel_bytes` is 1, 2, or 0 for
 * the fewest that hold the integers. */
bool lw_picture_from_data(lw_data *picture, const lw_data *data, unsigned channel_bytes,
                          char **error);

typedef struct lw_table_row {
    uint32_t line, first_cell;
} lw_table_row;

/* The numbers of a table, still as text. */
typedef struct lw_table {
    char *text; /* the cells point into it */
    LW_ARRAY(char *) cells;
    LW_ARRAY(lw_table_row) rows;
    uint32_t columns;     /* 0 if the rows differ */
    uint32_t uneven_line; /* the first that seems to lack a cell or have one too many, or 0 */
} lw_table;

/* Takes over `text`, which is decoded already. `commas_separate` settles that "1,5" is two
 * numbers. The table needs freeing after a failure too. */
bool lw_table_parse(lw_table *table, char *text, bool commas_separate, char **error);
/* Likewise, for a command line's comma list. */
bool lw_table_from_list(lw_table *table, char *text, char **error);
/* Rewrites decimal commas and thousands separators, or says why they are ambiguous. */
bool lw_table_plain_numbers(lw_table *table, char **error);
uint32_t lw_table_line(const lw_table *table, uint32_t cell);
void lw_table_free(lw_table *table);
bool lw_table_to_data(lw_data *data, const lw_layout *layout, const lw_table *table, char **error);

typedef enum lw_data_format {
    LW_DATA_NPY,
    LW_DATA_PNG,
    LW_DATA_CSV,
    LW_DATA_TSV,
    LW_DATA_TXT,
    LW_DATA_BIN,
    LW_DATA_UNKNOWN,
} lw_data_format;

lw_data_format lw_data_format_of(const char *path);
bool lw_value_is_file(const char *value);

/* A file, parsed as far as it can be without knowing what it is for. */
typedef struct lw_data_file {
    lw_data_format format;
    lw_npy npy;
    lw_data picture;
    lw_table table;
    uint8_t *raw;
    size_t raw_size;
} lw_data_file;

/* Its errors name the file. It needs closing after a failure too. */
bool lw_data_file_open(lw_data_file *file, const char *path, bool commas_separate, char **error);
void lw_data_file_close(lw_data_file *file);

/* Room for this many scalars, which must be the head's and those of whole elements. */
bool lw_data_create_for(lw_data *data, const lw_layout *layout, uint64_t scalars, char **error);

/* Puts "PREFIX: " before the error, if there is one. Returns false. */
LW_PRINTF(2) bool lw_fail_within(char **error, const char *format, ...);

#endif
