// A Vulkan driver that hands all work to Mesa's lavapipe, and fails when it is told to.
//
// While the working folder has a file `vkX.fails`, vkX returns the error code in that file. A second
// number there is how many calls succeed first. A call that fails leaves a file `vkX.failed`.
// Once the device is lost, every wait on it fails too, until another device is made.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// Every function that can be made to fail takes at most six pointers or integers.
#define PARAMETERS uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f
#define FUNCTIONS(X)                                                                               \
    X(vkCreateDevice) X(vkCreateGraphicsPipelines) X(vkCreateSwapchainKHR) X(vkCreateBuffer)       \
    X(vkAcquireNextImageKHR) X(vkQueueSubmit) X(vkQueuePresentKHR)
#define WAITS(X)                                                                                   \
    X(vkWaitSemaphores) X(vkGetSemaphoreCounterValue) X(vkQueueWaitIdle) X(vkDeviceWaitIdle)

enum { DEVICE_LOST = -4 };
static int is_lost;

typedef void *(*Lookup)(void *owner, const char *name);

static int fault(const char *fault_file, const char *marker_file, int *calls) {
    int code = 0, allowed = 0;
    FILE *file = fopen(fault_file, "r");
    if (!file) return *calls = 0;
    int fields = fscanf(file, "%d %d", &code, &allowed);
    fclose(file);
    if (fields < 1 || (*calls)++ < allowed) return 0;
    if ((file = fopen(marker_file, "w"))) fclose(file);
    is_lost |= code == DEVICE_LOST;
    return code;
}

#define DEFINE(name)                                                                               \
    static int (*real_##name)(PARAMETERS);                                                         \
    static int faulty_##name(PARAMETERS) {                                                         \
        static int calls;                                                                          \
        if (!strcmp(#name, "vkCreateDevice")) is_lost = 0;                                         \
        int code = fault(#name ".fails", #name ".failed", &calls);                                 \
        return code ? code : real_##name(a, b, c, d, e, f);                                        \
    }
FUNCTIONS(DEFINE)

// lavapipe is still at work, so the wait itself must happen.
#define DEFINE_WAIT(name)                                                                          \
    static int (*real_##name)(PARAMETERS);                                                         \
    static int faulty_##name(PARAMETERS) {                                                         \
        int code = real_##name(a, b, c, d, e, f);                                                  \
        return is_lost ? DEVICE_LOST : code;                                                       \
    }
WAITS(DEFINE_WAIT)

static Lookup real_device_lookup;
static void *device_lookup(void *device, const char *name);

static void *wrap(const char *wanted, void *real) {
    if (!real) return NULL;
#define WRAP(name)                                                                                 \
    if (!strcmp(wanted, #name)) {                                                                  \
        real_##name = real;                                                                        \
        return faulty_##name;                                                                      \
    }
    FUNCTIONS(WRAP)
    WAITS(WRAP)
    if (strcmp(wanted, "vkGetDeviceProcAddr")) return real;
    real_device_lookup = real;
    return device_lookup;
}

static void *device_lookup(void *device, const char *name) {
    return wrap(name, real_device_lookup(device, name));
}

static void *lavapipe(const char *symbol) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), symbol);
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((int (*)(uint32_t *))lavapipe(__func__))(version);
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    return wrap(name, ((Lookup)lavapipe(__func__))(instance, name));
}

void *vk_icdGetPhysicalDeviceProcAddr(void *instance, const char *name) {
    return ((Lookup)lavapipe(__func__))(instance, name);
}
