#include "api/escorts.h"

static enum uavs_status begin(void *context, const struct uavs_model *model,
                              struct uavs_state *state, struct uavs_error *err)
{
    const struct uavs_escort_pair *pair = context;
    const struct uavs_escort *first = &pair->first, *second = &pair->second;
    UAVS_TRY(first->begin ? first->begin(first->context, model, state, err) : UAVS_OK);
    return second->begin ? second->begin(second->context, model, state, err) : UAVS_OK;
}

static enum uavs_status meet(void *context, struct uavs_state *state, struct uavs_error *err)
{
    const struct uavs_escort_pair *pair = context;
    UAVS_TRY(pair->first.meet(pair->first.context, state, err));
    return pair->second.meet(pair->second.context, state, err);
}

static enum uavs_status end_one(const struct uavs_escort *escort, struct uavs_error *err)
{
    return escort->end ? escort->end(escort->context, err) : UAVS_OK;
}

static enum uavs_status end(void *context, struct uavs_error *err)
{
    const struct uavs_escort_pair *pair = context;
    enum uavs_status status = end_one(&pair->first, err);
    return uavs_first_failure(status, end_one(&pair->second, err));
}

static void dismiss_one(const struct uavs_escort *escort)
{
    if (escort->dismiss) {
        escort->dismiss(escort->context);
    }
}

static void dismiss(void *context)
{
    const struct uavs_escort_pair *pair = context;
    dismiss_one(&pair->first);
    dismiss_one(&pair->second);
}

const struct uavs_escort *uavs_escorts_join(struct uavs_escort_pair *pair, struct uavs_escort first,
                                            const struct uavs_escort *second)
{
    *pair = (struct uavs_escort_pair){first, second ? *second : (struct uavs_escort){0},
                                      .both = {pair, begin, meet, end, dismiss}};
    return second ? &pair->both : &pair->first;
}
