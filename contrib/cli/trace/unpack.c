#include "contrib/cli/trace/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
	BLOCK = 64 << 10
};

static bool fail(unpack_t *unpack, const char *fault)
{
	unpack->fault = g_strdup(fault);
	return false;
}

/* libarchive uses EILSEQ, EINVAL and -1 for faults in the data. */
static bool fail_in_archive(unpack_t *unpack)
{
	int number = archive_errno(unpack->archive);
	const char *detail = archive_error_string(unpack->archive);

	if (number > 0 && number != EILSEQ && number != EINVAL)
		return fail(unpack, g_strerror(number));
	unpack->fault = g_strconcat("cannot unpack it: ",
				    detail ? detail : "it is cut short", NULL);
	g_strchomp(unpack->fault);
	return false;
}

/* A filter that is not built in warns, and would run another program. */
static bool support_formats(struct archive *archive)
{
	return archive_read_support_filter_bzip2(archive) == ARCHIVE_OK &&
	       archive_read_support_filter_xz(archive) == ARCHIVE_OK &&
	       archive_read_support_filter_zstd(archive) == ARCHIVE_OK &&
	       archive_read_support_format_zip(archive) == ARCHIVE_OK &&
	       archive_read_support_format_tar(archive) == ARCHIVE_OK &&
	       archive_read_support_format_empty(archive) == ARCHIVE_OK &&
	       archive_read_support_format_raw(archive) == ARCHIVE_OK;
}

/* zlib undoes gzip, since libarchive would not verify the checksum. */
static la_ssize_t read_block(struct archive *archive, void *context,
			     const void **block)
{
	unpack_t *unpack = context;
	int count = gzread(unpack->file, unpack->block, BLOCK), status;

	*block = unpack->block;
	gzerror(unpack->file, &status);
	if (count > 0 || status == Z_OK)
		return count;
	archive_set_error(archive, status == Z_ERRNO ? errno : EILSEQ,
			  status == Z_BUF_ERROR ? "truncated gzip input"
						: "damaged gzip input");
	return -1;
}

bool unpack_open(unpack_t *unpack, const char *path)
{
	int fd;

	*unpack = (unpack_t){ .archive = archive_read_new(),
			      .block = g_malloc(BLOCK) };
	fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC)
			       : dup(STDIN_FILENO);
	if (fd < 0 || !(unpack->file = gzdopen(fd, "r")))
		return fail(unpack, g_strerror(errno));
	if (!support_formats(unpack->archive))
		return fail(unpack,
			    "libarchive was built without bzip2, xz or zstd");
	return archive_read_open(unpack->archive, unpack, NULL, read_block,
				 NULL) == ARCHIVE_OK ||
	       fail_in_archive(unpack);
}

void unpack_close(unpack_t *unpack)
{
	archive_read_free(unpack->archive);
	gzclose(unpack->file);
	g_free(unpack->block);
	g_free(unpack->fault);
}

/* macOS packs ._NAME and .DS_Store along with what the user chose. */
static bool is_hidden(const char *path)
{
	const char *slash = strrchr(path, '/');

	return (slash ? slash[1] : *path) == '.';
}

bool unpack_next(unpack_t *unpack)
{
	struct archive_entry *entry;
	const char *path;

	unpack->member = NULL;
	do {
		int status = archive_read_next_header(unpack->archive, &entry);

		if (status == ARCHIVE_EOF)
			return false;
		/* The warning is about a name that the locale cannot spell. */
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return fail_in_archive(unpack);
		if (archive_format(unpack->archive) == ARCHIVE_FORMAT_RAW)
			return true;
		path = archive_entry_pathname(entry);
		path = path ? path : "?";
	} while (archive_entry_filetype(entry) != AE_IFREG || is_hidden(path));
	unpack->member = path;
	return true;
}

ssize_t unpack_read(unpack_t *unpack, char *buffer, size_t size)
{
	ssize_t count = archive_read_data(unpack->archive, buffer, size);

	if (count >= 0)
		return count;
	fail_in_archive(unpack);
	return -1;
}
