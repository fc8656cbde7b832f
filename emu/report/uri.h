/* Files as a code scanning service looks for them. */
#ifndef LW_EMU_REPORT_URI_H
#define LW_EMU_REPORT_URI_H

/* The git checkout that holds the working directory, else that directory; NULL if it is gone.
 * To free(). */
char *lw_checkout_root(void);

/* Relative to `root`, which may be NULL, for a file within it; else absolute. A name that no file
 * has stays as it is. To free(). */
char *lw_file_uri(const char *root, const char *path);

#endif
