#include "base/large_array.h"
#include "support/counting_allocator.h"
#include "support/testing.h"

enum {
    MANY = 300000,
};

typedef LARGE_ARRAY(uint64_t) number_list;

static const instar_allocator c_library = {0};

static void count_up_to(const instar_allocator *allocator, number_list *numbers, size_t total) {
    while (numbers->count < total) {
        assert_true(LARGE_ARRAY_RESERVE(allocator, numbers, numbers->count + 1));
        numbers->items[numbers->count] = numbers->count;
        numbers->count++;
    }
}

static void assert_counts_up(const number_list *numbers) {
    for (size_t i = 0; i < numbers->count; i++) {
        assert_int_equal(numbers->items[i], i);
    }
}

static void items_survive_growth_into_a_mapping_and_beyond(void **state) {
    (void)state;
    number_list numbers = {0};
    count_up_to(&c_library, &numbers, MANY);
    assert_counts_up(&numbers);
    LARGE_ARRAY_FREE(&c_library, &numbers);
    assert_null(numbers.items);
}

static void a_refused_growth_changes_nothing(void **state) {
    (void)state;
    const size_t totals[] = {0, 100, MANY};
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        number_list numbers = {0};
        count_up_to(&c_library, &numbers, totals[i]);
        size_t room = numbers.room;
        assert_false(LARGE_ARRAY_RESERVE(&c_library, &numbers, SIZE_MAX / 16));
        assert_false(LARGE_ARRAY_RESERVE(&c_library, &numbers, SIZE_MAX / 2));
        assert_int_equal(numbers.room, room);
        assert_counts_up(&numbers);
        LARGE_ARRAY_FREE(&c_library, &numbers);
    }
}

static void a_hosts_allocator_gives_all_of_it(void **state) {
    (void)state;
    counting_allocator counter = {0};
    instar_allocator host = counting_allocator_interface(&counter);
    number_list numbers = {0};
    count_up_to(&host, &numbers, MANY);
    assert_int_equal(counter.live_blocks, 1);
    assert_true(counter.live_bytes >= MANY * sizeof *numbers.items);
    LARGE_ARRAY_FREE(&host, &numbers);
    assert_int_equal(counter.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_survive_growth_into_a_mapping_and_beyond),
        cmocka_unit_test(a_refused_growth_changes_nothing),
        cmocka_unit_test(a_hosts_allocator_gives_all_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
