# The tarball and the Debian package. The top Makefile includes this.

DIST := profrun-$(VERSION)
DIST_FILES := Makefile README.md .ci .clang-format .clang-tidy .gitignore cmd man profiles share tests

.PHONY: dist deb
dist: ## make build/profrun-VERSION.tar.gz
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(DIST).tar.gz --transform 's,^,$(DIST)/,' --sort=name --owner=0 --group=0 --mode=u+w,go-w \
		--exclude=__pycache__ --exclude=profrun.out --exclude=target $(DIST_FILES)

deb: dist ## make a Debian package in build/
	rm -rf $(BUILD)/deb
	mkdir -p $(BUILD)/deb
	tar -xzf $(BUILD)/$(DIST).tar.gz -C $(BUILD)/deb
	cp -r share/packaging/debian $(BUILD)/deb/$(DIST)
	cd $(BUILD)/deb/$(DIST) && env -u MAKEFLAGS -u BUILD -u SANITIZE dpkg-buildpackage --build=binary --no-sign
	mv $(BUILD)/deb/profrun_*.deb $(BUILD)
