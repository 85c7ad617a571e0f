#include "store/method.h"

const char *const aspect_names[METHOD_ASPECTS] = {"copies", "pins", "threads", "children", "warm-up", "peak", "inner"};

json_t *method_to_json(const Method *method)
{
    return names_json(aspect_names, method->aspects, METHOD_ASPECTS);
}

Method method_from_json(Fields *fields, const json_t *object)
{
    Method method;
    for (size_t i = 0; i < METHOD_ASPECTS; i++)
        method.aspects[i] = field_name(fields, object, aspect_names[i]);
    return method;
}
