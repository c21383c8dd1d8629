/* A circular, doubly linked list whose links live inside its items. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The head of a list, or an item's place in one. Needs list_init(). */
typedef struct list {
    struct list *next;
    struct list *previous;
} list_t;

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* The body may remove the present link, and no other. */
#define LIST_EACH(link, head)                                                                      \
    for (list_t * (link) = (head)->next, *next_ = (link)->next; (link) != (head);                  \
         (link) = next_, next_ = (link)->next)

static inline void list_init(list_t *list) {
    list->next = list->previous = list;
}

/* For a link: whether it is in no list. */
static inline bool list_is_empty(const list_t *list) {
    return list->next == list;
}

/* Does nothing to a link that is in no list. */
static inline void list_remove(list_t *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}

/* Moves the link to the end of `head`, out of any list that it was in. */
static inline void list_append(list_t *head, list_t *link) {
    list_remove(link);
    link->previous = head->previous;
    link->next = head;
    head->previous->next = link;
    head->previous = link;
}

/* Moves all of `from` to the end of `head`. */
static inline void list_splice(list_t *head, list_t *from) {
    if (list_is_empty(from)) return;
    from->next->previous = head->previous;
    head->previous->next = from->next;
    from->previous->next = head;
    head->previous = from->previous;
    list_init(from);
}
