# The debugger talks to the user, so it is part of the command and not of the library.
AM_CPPFLAGS += $(EDIT_CFLAGS)
lanewise_LDADD += $(EDIT_LIBS)
lanewise_SOURCES += $(debugger_sources)
debugger_sources = \
	emu/debugger/breakpoints.c \
	emu/debugger/commands.c \
	emu/debugger/expression.c emu/debugger/expression.h \
	emu/debugger/focus.c \
	emu/debugger/inspect.c \
	emu/debugger/lines.c emu/debugger/lines.h \
	emu/debugger/listing.c \
	emu/debugger/motion.c \
	emu/debugger/operators.c \
	emu/debugger/prompt.c \
	emu/debugger/replay.c emu/debugger/replay.h \
	emu/debugger/rewind.c \
	emu/debugger/scope.c emu/debugger/scope.h \
	emu/debugger/session.h \
	emu/debugger/threads.c emu/debugger/threads.h \
	emu/debugger/value.c emu/debugger/value.h \
	emu/debugger/watchpoints.c
