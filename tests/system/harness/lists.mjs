// Making lists for tests.

/** A list of `count` things, each made from its index. */
export const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
