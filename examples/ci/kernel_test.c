/* A Criterion test of a kernel, against the installed library. In this folder:
 *
 *     cc kernel_test.c $(pkg-config --cflags --libs lanewise criterion) -o kernel_test
 *     ./kernel_test */
#include <criterion/criterion.h>
#include <lanewise.h>
#include <stdlib.h>

enum { GROUPS = 4, GROUP_SIZE = 64, COUNT = GROUPS * GROUP_SIZE };

/* A finding fails the test. */
static void reverse(uint32_t values[COUNT], uint32_t warp_size)
{
    char *error = NULL;
    lw_module *module = lw_module_from_file("reverse.cl", &(lw_compile_options){0}, &error);
    cr_assert(module, "%s", error);
    lw_kernel *kernel = lw_kernel_create(module, "reverse", NULL, 0, &error);
    cr_assert(kernel, "%s", error);
    lw_binding binding = {.memory = lw_memory_wrap(COUNT * sizeof *values, values, &error)};
    cr_assert(binding.memory, "%s", error);

    lw_launch launch = {.groups = {GROUPS, 1, 1}, .bindings = &binding};
    lw_run_options options = {.warp_size = warp_size};
    lw_report *report = lw_report_create();
    lw_outcome outcome = lw_dispatch(kernel, &launch, &options, report, &error);
    cr_assert_neq(outcome, LW_OUTCOME_FAILED, "%s", error);
    char *findings = lw_report_to_text(report);
    cr_expect_eq(lw_report_finding_count(report), 0, "%s", findings);

    free(findings);
    lw_report_free(report);
    lw_memory_free(binding.memory);
    lw_kernel_free(kernel);
    lw_module_free(module);
}

Test(reverse, mirrors_each_group_at_every_warp_width)
{
    for (uint32_t warp_size = 4; warp_size <= 64; warp_size *= 2) {
        uint32_t values[COUNT];
        for (uint32_t i = 0; i < COUNT; i++)
            values[i] = i;
        reverse(values, warp_size);
        for (uint32_t i = 0; i < COUNT; i++)
            cr_assert_eq(values[i], i ^ (GROUP_SIZE - 1), "values[%u] is %u", i, values[i]);
    }
}
