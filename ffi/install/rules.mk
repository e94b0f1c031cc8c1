# Installing the C libraries. Nothing installed names the prefix, so the tree can be moved.

FILL_IN := sed -e 's/@VERSION@/$(VERSION)/' -e 's/@SYSTEM_LIBS@/$(SYSTEM_LIBS)/' \
  -e 's/@SONAME@/$(SONAME)/'

INSTALLS += install-c
install-c: lib
	install -d '$(DESTDIR)$(PREFIX)'/{include,lib/pkgconfig}
	install -m 644 $(HEADERS) '$(DESTDIR)$(PREFIX)/include'
	install -m 644 $(LIBRARY) build/lib/$(SONAME) '$(DESTDIR)$(PREFIX)/lib'
	ln -sf $(SONAME) '$(DESTDIR)$(PREFIX)/lib/libemuq.so'
	$(FILL_IN) ffi/install/emuq.pc.in >'$(DESTDIR)$(PREFIX)/lib/pkgconfig/emuq.pc'

INSTALLS += install-cmake
install-cmake:
	install -d '$(DESTDIR)$(PREFIX)/lib/cmake/emuq'
	install -m 644 ffi/install/emuq-fortran.cmake '$(DESTDIR)$(PREFIX)/lib/cmake/emuq'
	for name in emuq-config emuq-config-version; do \
	  $(FILL_IN) ffi/install/$$name.cmake.in >'$(DESTDIR)$(PREFIX)'/lib/cmake/emuq/$$name.cmake; \
	done

BINARY := emuq-$(VERSION)-$(shell uname -m)-linux

build/CREDITS: ffi/install/credits.sh Cargo.lock Cargo.toml ffi/Cargo.toml cli/Cargo.toml
	mkdir -p $(@D)
	{ echo "The libraries and the command are built from these Rust crates, and from Rust's standard"; \
	  echo "library, which is by the Rust Project's contributors, under MIT or Apache-2.0."; \
	  CARGO='$(CARGO)' $< licences "$$($(CARGO) -vV | sed -n 's/^host: //p')" emuq-ffi emuq-cli; \
	} >$@.part
	mv $@.part $@

DISTS += dist-binary
dist-binary: lib build/CREDITS
	rm -rf build/dist/$(BINARY)
	$(MAKE) --no-print-directory install DESTDIR= PREFIX='$(CURDIR)/build/dist/$(BINARY)'
	install -m 644 -D -t build/dist/$(BINARY)/share/doc/emuq LICENSE-* NOTICE build/CREDITS
	mkdir -p dist
	tar -C build/dist --sort=name --owner=0 --group=0 -czf dist/$(BINARY).tar.gz $(BINARY)
