// Preloaded into a program, it makes the folder in FAKE_INPUT stand for /dev/input. A named pipe
// `event0` in there is then an Xbox 360 gamepad, which gives the events that are written to it.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name, ...) ((__VA_ARGS__)dlsym(RTLD_NEXT, name))

static int gamepad = -1;

static const char *redirect(const char *path) {
  static __thread char moved[4096];
  if (strncmp(path, "/dev/input", 10) != 0) return path;
  snprintf(moved, sizeof moved, "%s%s", getenv("FAKE_INPUT"), path + 10);
  return moved;
}

DIR *opendir(const char *path) { return REAL("opendir", DIR * (*)(const char *))(redirect(path)); }

int inotify_add_watch(int file, const char *path, unsigned mask) {
  return REAL("inotify_add_watch", int (*)(int, const char *, unsigned))(file, redirect(path), mask);
}

int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = va_arg(rest, int);
  va_end(rest);
  int file = REAL("open", int (*)(const char *, int, ...))(redirect(path), flags, mode);
  if (redirect(path) != path) gamepad = file;
  return file;
}

static void set_bits(unsigned char *bits, int first, int last) {
  for (int bit = first; bit <= last; bit++) bits[bit / 8] |= 1 << bit % 8;
}

int ioctl(int file, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void *answer = va_arg(rest, void *);
  va_end(rest);
  if (file != gamepad) return REAL("ioctl", int (*)(int, unsigned long, ...))(file, request, answer);

  unsigned number = _IOC_NR(request), axis = number - _IOC_NR(EVIOCGABS(0));
  memset(answer, 0, _IOC_SIZE(request));
  if (number == _IOC_NR(EVIOCGID)) {
    *(struct input_id *)answer = (struct input_id){BUS_USB, 0x045e, 0x028e, 0x0114};
  } else if (number == _IOC_NR(EVIOCGBIT(EV_KEY, 0))) {
    set_bits(answer, BTN_A, BTN_B);
    set_bits(answer, BTN_X, BTN_Y);
    set_bits(answer, BTN_TL, BTN_TR);
    set_bits(answer, BTN_SELECT, BTN_THUMBR);
  } else if (number == _IOC_NR(EVIOCGBIT(EV_ABS, 0))) {
    set_bits(answer, ABS_X, ABS_RZ);
    set_bits(answer, ABS_HAT0X, ABS_HAT0Y);
  } else if (axis <= ABS_MAX) {
    struct input_absinfo *range = answer;
    int is_trigger = axis == ABS_Z || axis == ABS_RZ;
    range->maximum = is_trigger ? 255 : axis >= ABS_HAT0X ? 1 : 32767;
    range->minimum = is_trigger ? 0 : -range->maximum;
  }
  return 0;
}
