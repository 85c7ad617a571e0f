// Work for yaml-cpp.
#include <iostream>
#include <yaml-cpp/yaml.h>

int main(int count, char **words)
{
    std::cout << YAML::Dump(YAML::LoadFile(words[count - 1])).size() << '\n';
}
