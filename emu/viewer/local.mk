libcore_la_SOURCES += \
	emu/viewer/page.c emu/viewer/page.h \
	emu/viewer/pictures.c emu/viewer/pictures.h \
	emu/viewer/scene.c emu/viewer/scene.h \
	emu/viewer/trace.c emu/viewer/trace.h \
	emu/viewer/watch.c emu/viewer/watch.h

page_files = \
	emu/viewer/page/banks.js \
	emu/viewer/page/dispatch.js \
	emu/viewer/page/dom.js \
	emu/viewer/page/findings.js \
	emu/viewer/page/main.js \
	emu/viewer/page/model.js \
	emu/viewer/page/page.css \
	emu/viewer/page/page.html \
	emu/viewer/page/source.js \
	emu/viewer/page/timeline.js
emu/viewer/page.lo: $(page_files)
EXTRA_DIST += $(page_files) \
	emu/viewer/page/eslintrc.json \
	emu/viewer/page/tsconfig.json \
	emu/viewer/page/types.js
