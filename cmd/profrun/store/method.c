#include "store/method.h"

static const char *const aspect_names[METHOD_ASPECTS] = {"copies",  "pins", "threads", "children",
                                                         "warm-up", "peak", "inner",   "code"};

json_t *method_to_json(const Method *method)
{
    return names_json(aspect_names, method->aspects, METHOD_ASPECTS);
}

Method method_from_json(Fields *fields, const json_t *object)
{
    Method method;
    field_names(fields, object, aspect_names, method.aspects, METHOD_ASPECTS);
    return method;
}
