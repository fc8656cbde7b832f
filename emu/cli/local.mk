bin_PROGRAMS += lanewise
lanewise_LDADD = libcore.la
lanewise_SOURCES = \
	emu/cli/arguments.c emu/cli/arguments.h \
	emu/cli/bind.c \
	emu/cli/child.c emu/cli/child.h \
	emu/cli/command.c emu/cli/command.h \
	emu/cli/compile.c \
	emu/cli/crosscheck.c \
	emu/cli/debug.c \
	emu/cli/destinations.c emu/cli/destinations.h \
	emu/cli/devices.c \
	emu/cli/exec.c \
	emu/cli/expect.c emu/cli/expect.h \
	emu/cli/explore.c \
	emu/cli/info.c \
	emu/cli/input.c emu/cli/input.h \
	emu/cli/job.c emu/cli/job.h \
	emu/cli/main.c \
	emu/cli/outputs.c emu/cli/outputs.h \
	emu/cli/results.c \
	emu/cli/run.c \
	emu/cli/subject.c emu/cli/subject.h \
	emu/cli/test.c \
	emu/cli/trial.c emu/cli/trial.h \
	emu/cli/uniform_reads.c emu/cli/uniform_reads.h
