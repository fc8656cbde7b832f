libcore_la_SOURCES += \
	emu/script/bind.c \
	emu/script/compile.c \
	emu/script/contents.c \
	emu/script/element.c \
	emu/script/element.h \
	emu/script/expect.c \
	emu/script/fill.c \
	emu/script/findings.c \
	emu/script/lexer.c \
	emu/script/lexer.h \
	emu/script/model.c \
	emu/script/model.h \
	emu/script/parse_pipelines.c \
	emu/script/parse_resources.c \
	emu/script/parse_settings.c \
	emu/script/parse_shaders.c \
	emu/script/parse_steps.c \
	emu/script/parse_types.c \
	emu/script/parser.c \
	emu/script/parser.h \
	emu/script/pass.c \
	emu/script/requirements.c \
	emu/script/run.c \
	emu/script/runner.h \
	emu/script/script.c \
	emu/script/script.h
