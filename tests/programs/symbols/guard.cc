// Calls that C++ hides behind several levels of inlined library code.
#include <mutex>
#include <vector>

namespace bank {
std::mutex ledger_lock;

template <typename T> struct Ledger {
    std::vector<T> entries; // NOLINT(misc-non-private-member-variables-in-classes)

    __attribute__((noinline)) void post(T amount, const char *) {
        std::lock_guard<std::mutex> guard(ledger_lock); // the call site
        entries.push_back(amount);
    }
};
} // namespace bank

int main(int argc, char **argv) {
    bank::Ledger<long> ledger;
    auto post = [&](int amount) __attribute__((noinline)) {
        ledger.entries.reserve(amount);
        ledger.post(amount, argv[0]);
    };
    post(argc);
    return ledger.entries.empty();
}
