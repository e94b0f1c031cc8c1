# Installing the C libraries. Nothing installed names the prefix, so the tree can be moved.

FILL_IN := sed -e 's/@VERSION@/$(VERSION)/' -e 's/@SYSTEM_LIBS@/$(SYSTEM_LIBS)/'

INSTALLS += install-c
install-c: lib
	install -d '$(DESTDIR)$(PREFIX)'/{include,lib/pkgconfig}
	install -m 644 $(HEADERS) '$(DESTDIR)$(PREFIX)/include'
	install -m 644 $(LIBRARY) build/lib/$(SONAME) '$(DESTDIR)$(PREFIX)/lib'
	ln -sf $(SONAME) '$(DESTDIR)$(PREFIX)/lib/libemuq.so'
	$(FILL_IN) ffi/install/emuq.pc.in >'$(DESTDIR)$(PREFIX)/lib/pkgconfig/emuq.pc'
