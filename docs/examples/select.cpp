#include <roughcut/roughcut.hpp>

#include <iostream>

int main() {
  roughcut::Column age{"age"};
  roughcut::Column shoe_size{"shoe size"};
  std::vector<std::string> churn;
  for (int row = 0; row < 500; ++row) {
    age.values.push_back(20 + row * 7 % 53);
    shoe_size.values.push_back(36 + row * 5 % 11);
    churn.emplace_back(age.values.back() < 35 ? "yes" : "no");
  }
  const roughcut::Comm alone;
  const auto table =
      roughcut::make_table(alone, {shoe_size, age, roughcut::categorical_column("churn", churn)});
  const roughcut::Result result = roughcut::select(alone, table, roughcut::Config("churn"));
  for (const std::string& name : result.selected) std::cout << name << '\n';
}
