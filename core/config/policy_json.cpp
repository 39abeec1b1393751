#include "core/config/policy_json.hpp"

#include "core/json/field.hpp"
#include "core/json/quantity.hpp"

namespace gmpsim {

const std::vector<std::string>& profileNames() {
  static const std::vector<std::string> kNames{"go1.26", "go1.17", "go1.24"};
  return kNames;
}

std::string policyToJson(const Policy& policy) {
  std::string json;
  const auto add = [&](const char* key, const std::string& value) {
    json.append(json.empty() ? "{\"" : ",\"").append(key).append("\":").append(value);
  };
#define GMPSIM_COUNT(member, key, ...) add(key, std::to_string(policy.member));
#define GMPSIM_TIME(member, key, ...) add(key, '"' + spellTime(policy.member) + '"');
#define GMPSIM_SWITCH(member, key, ...) add(key, policy.member ? "true" : "false");
#define GMPSIM_CHOICE(Enum, member, key, ...) add(key, '"' + nameOf(policy.member) + '"');
  GMPSIM_POLICY(GMPSIM_COUNT, GMPSIM_TIME, GMPSIM_SWITCH, GMPSIM_CHOICE)
#undef GMPSIM_COUNT
#undef GMPSIM_TIME
#undef GMPSIM_SWITCH
#undef GMPSIM_CHOICE
  return json + '}';
}

Policy policyFromJson(std::string_view json, const std::string& origin) {
  const Document document(json, origin);
  Policy policy;
  readPolicy(document.root(), policy);
  return policy;
}

void readPolicy(const Field& object, Policy& policy) {
#define GMPSIM_KEY(member, key, ...) key,
#define GMPSIM_CHOICE(Enum, member, key, ...) key,
  object.allowKeys({GMPSIM_POLICY(GMPSIM_KEY, GMPSIM_KEY, GMPSIM_KEY, GMPSIM_CHOICE)});
#undef GMPSIM_KEY
#undef GMPSIM_CHOICE

#define GMPSIM_COUNT(member, key, current, old, least, most, ...) \
  if (const auto value = object.find(key)) policy.member = value->integer(least, most);
#define GMPSIM_TIME(member, key, current, old, least, most, ...) \
  if (const auto value = object.find(key)) policy.member = value->time(least, most);
#define GMPSIM_SWITCH(member, key, ...) \
  if (const auto value = object.find(key)) policy.member = value->boolean();
#define GMPSIM_CHOICE(Enum, member, key, ...) \
  if (const auto value = object.find(key))    \
    policy.member = static_cast<Enum>(value->choice(enumNames<Enum>(), "value"));
  GMPSIM_POLICY(GMPSIM_COUNT, GMPSIM_TIME, GMPSIM_SWITCH, GMPSIM_CHOICE)
#undef GMPSIM_COUNT
#undef GMPSIM_TIME
#undef GMPSIM_SWITCH
#undef GMPSIM_CHOICE
  if (object.find("poller") && !object.find("poll_batch")) policy.pollBatch = usualPollBatch(policy.poller);
}

}  // namespace gmpsim
