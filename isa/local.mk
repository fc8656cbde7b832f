libcore_la_SOURCES += \
	isa/base.c isa/base.h \
	isa/builder.c isa/builder.h \
	isa/names.c isa/names.h \
	isa/opcodes.c isa/opcodes.h isa/opcodes.def \
	isa/program.c isa/program.h \
	isa/random.h \
	isa/rules.h \
	isa/validate.c isa/validate.h
