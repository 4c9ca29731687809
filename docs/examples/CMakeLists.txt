cmake_minimum_required(VERSION 3.21)
project(select_example LANGUAGES CXX)

find_package(roughcut REQUIRED)
add_executable(select_example select.cpp)
target_link_libraries(select_example PRIVATE roughcut::roughcut)
